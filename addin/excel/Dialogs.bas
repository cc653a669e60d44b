' Messages and questions in any alphabet. VBA's own dialogs keep only the letters of Windows' code page.
Option Explicit
Option Private Module

Private Declare PtrSafe Function MessageBoxW Lib "user32" (ByVal owner As LongPtr, ByVal message As LongPtr, ByVal title As LongPtr, ByVal style As Long) As Long

Private Const BOX_TITLE As String = "xl-logit"
Private Const LONGEST_PROMPT As Long = 255
Private Const TEXT_ANSWER As Long = 2

Public Sub Tell(ByVal message As String, ByVal style As Long)
    Dim title As String
    title = BOX_TITLE
    MessageBoxW Application.Hwnd, StrPtr(message), StrPtr(title), style
End Sub

' Empty if the user cancels, which Excel reports as False.
Public Function Ask(ByVal question As String, ByVal suggestion As String) As String
    Dim answer As Variant
    If Len(question) > LONGEST_PROMPT Then
        Tell question, vbInformation
        question = "Type your answer."
    End If
    answer = Application.InputBox(Prompt:=question, Title:=BOX_TITLE, Default:=suggestion, Type:=TEXT_ANSWER)
    If VarType(answer) = vbString Then Ask = answer
End Function
