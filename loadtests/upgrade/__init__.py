"""The upgrade drill: sell on the last release, and move to this code in the middle."""
