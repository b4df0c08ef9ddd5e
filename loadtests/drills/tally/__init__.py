"""An app that only drills install. Its one job would show if it ever ran twice."""
