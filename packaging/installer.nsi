; The Windows installer. scripts/installer builds it, and defines FILES, ICON, VERSION and OUTPUT.
; /S installs silently, and then installs ViGEmBus only if /VIGEMBUS is given too.
Target amd64-unicode
!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh

; The test puts stand-ins in place of these.
!define /ifndef NETSH "$SYSDIR\netsh.exe"
!define /ifndef PAD_DRIVER_OPTIONS ""

!define PROGRAM "$INSTDIR\passpad.exe"
!define SHORTCUT "$SMPROGRAMS\passpad.lnk"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\passpad"

Name passpad
OutFile "${OUTPUT}"
InstallDir "$PROGRAMFILES64\passpad"
InstallDirRegKey HKLM "${UNINSTALL_KEY}" InstallLocation
RequestExecutionLevel admin
ManifestDPIAware true
BrandingText "passpad ${VERSION}"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs passpad, adds it to the Start menu, and lets it through Windows Firewall so that your guests can connect."
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION StartAsUser
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows refuses to delete a program that is running.
!macro DeleteProgram
  ${Do}
    Delete "${PROGRAM}"
    ${IfNot} ${FileExists} "${PROGRAM}"
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "passpad is running. Press End the night in its console, and then Retry." /SD IDCANCEL IDCANCEL`
      Abort "passpad is still running."
    ${EndIf}
  ${Loop}
  RMDir /r "$INSTDIR\docs"
  RMDir /r "$INSTDIR\licences"
!macroend

; This also removes a rule that blocks it, which a cancelled prompt leaves behind and which would win.
!macro DeleteFirewallRules
  nsExec::Exec '"${NETSH}" advfirewall firewall delete rule name=all program="${PROGRAM}"'
  Pop $0
!macroend

; Explorer starts it without the installer's rights, which guests' keys would otherwise have.
Function StartAsUser
  Exec '"$WINDIR\explorer.exe" "${SHORTCUT}"'
FunctionEnd

Section Program
  SetShellVarContext all
  !insertmacro DeleteProgram
  SetOutPath "$INSTDIR"
  File /r "${FILES}/*"
  File /oname=passpad.ico "${ICON}"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "${SHORTCUT}" "${PROGRAM}" "" "$INSTDIR\passpad.ico" 0 SW_SHOWMINIMIZED "" "Share a game with guests who play it in a browser"

  WriteRegStr HKLM "${UNINSTALL_KEY}" DisplayName passpad
  WriteRegStr HKLM "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKLM "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\passpad.ico"
  WriteRegStr HKLM "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKLM "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKLM "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKLM "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKLM "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section Firewall
  !insertmacro DeleteFirewallRules
  nsExec::ExecToLog '"${NETSH}" advfirewall firewall add rule name=passpad dir=in action=allow program="${PROGRAM}"'
  Pop $0
  ${If} $0 != 0
    MessageBox MB_ICONEXCLAMATION "passpad could not be added to Windows Firewall. If Windows asks about it later, allow it." /SD IDOK
  ${EndIf}
SectionEnd

Section PadDriver
  ReadRegStr $0 HKLM "SYSTEM\CurrentControlSet\Services\ViGEmBus" ImagePath
  ${If} $0 != ""
    Return
  ${EndIf}
  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 /VIGEMBUS $1
  ${If} ${Errors}
  ${AndIf} ${Cmd} `MessageBox MB_YESNO|MB_ICONQUESTION "Guests' controllers need the ViGEmBus driver, by Nefarius Software Solutions.$\n$\nDownload it from GitHub and install it now?" /SD IDNO IDNO`
    Return
  ${EndIf}
  DetailPrint "Downloading and installing ViGEmBus"
  nsExec::ExecToStack '"${PROGRAM}" install-pads ${PAD_DRIVER_OPTIONS}'
  Pop $0
  Pop $1
  ${If} $0 != 0
    SetErrorLevel 3
    MessageBox MB_ICONEXCLAMATION "passpad is installed, but guests' controllers will not work yet.$\n$\n$1" /SD IDOK
  ${EndIf}
SectionEnd

; ViGEmBus stays, since other programs use it too. So does each user's state folder.
Section Uninstall
  SetShellVarContext all
  !insertmacro DeleteProgram
  !insertmacro DeleteFirewallRules
  Delete "${SHORTCUT}"
  Delete "$INSTDIR\README.md"
  Delete "$INSTDIR\CHANGELOG.md"
  Delete "$INSTDIR\LICENSE"
  Delete "$INSTDIR\passpad.ico"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  DeleteRegKey HKLM "${UNINSTALL_KEY}"
SectionEnd
