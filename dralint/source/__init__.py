"""Finds files and reads them, as kubectl does, into values that know where they were written."""
