"""A program that turns the workbook on standard input into CSV on standard output.

It runs as a process of its own because one far-away cell makes calamine take gigabytes, or abort for want of them.
It imports nothing of rocauc, so that it starts quickly and fits a tight cap on memory.
"""
