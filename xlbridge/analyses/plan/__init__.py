"""The study planner: how many raters, and how many comparisons each?"""
