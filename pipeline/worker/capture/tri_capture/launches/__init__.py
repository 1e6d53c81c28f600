"""Hands each launch to tri-reduce, which runs it on the CPU and judges it.

docs/protocol.md describes the exchange.
"""
