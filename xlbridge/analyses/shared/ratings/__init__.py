"""The one input of the analyses that take ratings."""
