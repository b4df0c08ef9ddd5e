from django.contrib.auth.hashers import PBKDF2PasswordHasher


class DemoHasher(PBKDF2PasswordHasher):
    """Django's own under another name, which only demo mode knows. Without it, no demo password matches."""

    algorithm = "demo_pbkdf2_sha256"
