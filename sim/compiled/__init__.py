"""The thin layer over numba that lets compiled rules read like ordinary Python."""
