"""Results as Plotly figures, and the component that draws them. No statistics."""
