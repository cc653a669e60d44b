' What the ribbon's buttons do. Python answers each with (kind, text): a file, a question or an error.
' A question comes with the answer to suggest.
Option Explicit
Option Private Module

' A template names each of its calls to the worksheet functions with this prefix.
Private Const CALL_NAMES As String = "addin_call_*"

' The button's tag is the kind of model.
Public Sub LogitMakeReport(control As IRibbonControl)
    Dim block As Range, outcome As String, eventLabel As String, answer As Variant
    On Error GoTo Failed
    If TypeName(Selection) <> "Range" Then
        Tell "Select a cell in your table first.", vbInformation
        Exit Sub
    End If
    Set block = SelectedTable()
    outcome = Ask("Which column holds the outcome to predict?", CStr(block.Worksheet.Cells(block.Row, ActiveCell.Column).Value))
    If outcome = "" Then Exit Sub
    answer = Awaited("make_report", Array(Packed(block), outcome, "", control.Tag))
    If answer(0) = "question" Then
        eventLabel = Ask(answer(1), answer(2))
        If eventLabel = "" Then Exit Sub
        answer = Awaited("make_report", Array(Packed(block), outcome, eventLabel, control.Tag))
    End If
    ShowAnswer answer
    Exit Sub
Failed:
    ShowFailure Err.Description
End Sub

' The button's tag is the template's name.
Public Sub LogitOpenTemplate(control As IRibbonControl)
    On Error GoTo Failed
    ShowAnswer Awaited("make_template", Array(control.Tag))
    Exit Sub
Failed:
    ShowFailure Err.Description
End Sub

Private Function SelectedTable() As Range
    Dim listed As ListObject, block As Range
    Set listed = ActiveCell.ListObject
    If Selection.Rows.Count > 1 And Selection.Columns.Count > 1 Then
        ' Whole rows would bring 16,384 columns.
        Set block = Application.Intersect(Selection, Selection.Worksheet.UsedRange)
        If block Is Nothing Then Set block = ActiveCell
    ElseIf listed Is Nothing Then
        Set block = ActiveCell.CurrentRegion
    Else
        Set block = listed.Range.Resize(listed.ListRows.Count + 1)
    End If
    Set SelectedTable = block
End Function

Private Function Awaited(ByVal procedureName As String, ByVal arguments As Variant) As Variant
    Application.StatusBar = "xl-logit is working..."
    Awaited = CallPython(procedureName, arguments)
    Application.StatusBar = False
End Function

' The file opens as a new, unsaved workbook. It may hold the user's rows, so it is then deleted.
Private Sub ShowAnswer(ByVal answer As Variant)
    Dim fullName As String, book As Workbook
    If answer(0) <> "file" Then
        ShowFailure answer(1)
        Exit Sub
    End If
    fullName = answer(1)
    Set book = Application.Workbooks.Add(fullName)
    CallPython "discard_files", Array(fullName)
    EnterCallsAgain book
End Sub

' A call that was stored with no link to the add-in can read #NAME? until it is entered again.
Private Sub EnterCallsAgain(ByVal book As Workbook)
    Dim named As Variant, block As Range
    For Each named In book.Names
        If named.Name Like CALL_NAMES Then
            Set block = named.RefersToRange
            block.FormulaArray = block.Cells(1, 1).FormulaArray
        End If
    Next named
End Sub

Private Sub ShowFailure(ByVal reason As String)
    Application.StatusBar = False
    Tell reason, vbExclamation
End Sub
