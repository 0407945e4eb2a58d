"""Blocks as text, JSON, HTML, workbooks and Plotly figures. It knows no analysis."""
