"""The screens of `fingerprint init`."""
