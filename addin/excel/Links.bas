' Excel stores the add-in's path in each workbook that uses it, and a colleague's path is not ours.
Option Explicit
Option Private Module

Public Sub RepointLinks(ByVal book As Workbook)
    Dim sources As Variant, source As Variant
    On Error GoTo Failed
    sources = book.LinkSources(xlExcelLinks)
    If Not IsArray(sources) Then Exit Sub
    For Each source In sources
        If IsAnotherCopy(source) Then book.ChangeLink source, ThisWorkbook.FullName, xlLinkTypeExcelLinks
    Next source
    Exit Sub
Failed:
    If IsArray(sources) Then Tell "The xl-logit formulas in " & book.Name & " point to another computer and could not be changed. Unprotect its sheets, save it and open it again.", vbExclamation
End Sub

Private Function IsAnotherCopy(ByVal source As String) As Boolean
    Dim fileName As String
    fileName = LCase$(Mid$(source, InStrRev(Replace(source, "/", "\"), "\") + 1))
    If LCase$(source) = LCase$(ThisWorkbook.FullName) Then Exit Function
    IsAnotherCopy = (fileName = LCase$(ThisWorkbook.Name) Or fileName = INSTALLED_NAME)
End Function
