"""A whole Kansei study: from ratings and a design to classes, rules and scores for every adjective."""
