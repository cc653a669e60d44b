' Starts Python and calls it, through xlwings' DLL.
'
' xlwings' own VBA module is left out on purpose. It takes the interpreter's path from a sheet of the
' active workbook and imports from that workbook's folder, so a stranger's workbook could run code.
Option Explicit
Option Private Module

Private Declare PtrSafe Function LoadLibraryW Lib "kernel32" (ByVal fileName As LongPtr) As LongPtr

Private Const SERVER_MODULE As String = "xl_logit.hosts.excel_server"
Private Const START_IF_NEEDED As Long = 1
' After Python fails to start, every other formula would otherwise wait for it in turn.
Private Const SECONDS_BEFORE_RETRY As Long = 20

Private libraryLoaded As Boolean
Private retryAt As Date
Private startFailure As String

' With no workbook and no caller, xlwings reads nothing from Excel and looks for no embedded code.
' The extra brackets pass copies, which COM does not send back.
Public Function CallPython(ByVal procedureName As String, ByVal arguments As Variant) As Variant
    CallPython = XLPy().CallUDF(SERVER_MODULE, (procedureName), (arguments))
End Function

Private Function XLPy() As Object
    Dim server As Variant
    If Now >= retryAt Then
        If StartPython(server) Then
            Set XLPy = server
            Exit Function
        End If
        retryAt = DateAdd("s", SECONDS_BEFORE_RETRY, Now)
    End If
    Err.Raise 1000, "xl-logit", "Python did not start. Close Excel and run: xl-logit addin install. " & startFailure
End Function

Private Function StartPython(ByRef server As Variant) As Boolean
    On Error GoTo Failed
    If Not libraryLoaded Then LoadXlwingsLibrary
    StartPython = (XLPyDLLActivateAuto(server, ServerCommand(), START_IF_NEEDED) = 0)
    If Not StartPython Then startFailure = CStr(server)
    Exit Function
Failed:
    startFailure = Err.Description
End Function

' Once loaded from its folder, the DLL is found by its bare name. Failing that, Windows searches PATH.
Private Sub LoadXlwingsLibrary()
    Dim folder As Variant, fullName As String
    For Each folder In LibraryFolders()
        fullName = folder & "\" & XLWINGS_LIBRARY
        If Not libraryLoaded Then libraryLoaded = (LoadLibraryW(StrPtr(fullName)) <> 0)
    Next folder
End Sub
