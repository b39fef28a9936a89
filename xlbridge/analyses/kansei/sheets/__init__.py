"""The sheets of a Kansei study, a module for each kind."""
