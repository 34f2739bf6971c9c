"""The margin and compression bounds of a fitted SVM, with the proved float arithmetic that they need."""
