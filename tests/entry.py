"""The app for AppTest, which draws nothing when it is given an `st.App`."""

from app import main

main()
