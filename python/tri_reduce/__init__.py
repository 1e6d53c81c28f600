"""Holds the program tri-reduce, its workers, and its CMake package."""
