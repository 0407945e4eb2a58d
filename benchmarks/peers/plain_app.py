"""A plain Streamlit app: it caches the curve, and recomputes the matrix with scikit-learn."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from sklearn.metrics import auc, confusion_matrix, roc_curve


@st.cache_data
def load(upload: Any) -> tuple[Any, Any, Any, float]:
    rows = pd.read_csv(upload, usecols=["label", "score"], engine="pyarrow")
    fpr, tpr, _thresholds = roc_curve(rows["label"], rows["score"])
    return rows, fpr, tpr, auc(fpr, tpr)


if upload := st.file_uploader("Predictions"):
    rows, fpr, tpr, area = load(upload)
    threshold = st.slider("Threshold", 0.0, 1.0, 0.5)
    st.plotly_chart(go.Figure(go.Scatter(x=fpr, y=tpr, fill="tozeroy"), {"title": f"AUC {area:.3f}"}))
    st.text(f"{threshold} {confusion_matrix(rows['label'], rows['score'] >= threshold).ravel()}")
