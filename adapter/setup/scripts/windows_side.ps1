# Does on Windows what setup cannot do from WSL, whose loopback is not Windows' own. Request and answer are
# base64 of UTF-8, which no console code page can harm. Written for Windows PowerShell 5.1.
$ErrorActionPreference = 'Stop'
$ProgressPreference = 'SilentlyContinue'
$utf8 = New-Object Text.UTF8Encoding $false
$never = [Threading.CancellationToken]::None

function Get-Folders {
    @{ roaming = $env:APPDATA; local = $env:LOCALAPPDATA } | ConvertTo-Json
}

function Start-Blockbench($request) {
    $env:ELECTRON_RUN_AS_NODE = $null
    $start = New-Object Diagnostics.ProcessStartInfo $request.path, $request.arguments
    # Our own working folder is a share of WSL's.
    $start.WorkingDirectory = [IO.Path]::GetDirectoryName($request.path)
    $start.UseShellExecute = $true
    [Diagnostics.Process]::Start($start).Id
}

# It has been asked to close. Its id may since have gone to another program.
function Stop-Blockbench($request) {
    $process = Get-Process -Id $request.process -ErrorAction SilentlyContinue
    if ($process -and -not $process.WaitForExit(10000) -and $process.Path -eq $request.path) { $process.Kill() }
}

function Get-Body($request) {
    $web = [Net.WebRequest]::Create($request.url)
    $web.Proxy = $null
    $web.AllowAutoRedirect = $false
    $web.Timeout = 5000
    (New-Object IO.StreamReader $web.GetResponse().GetResponseStream(), $utf8).ReadToEnd()
}

# No DevTools domain is enabled on this socket, so the first message on it is the reply.
function Send-Message($request) {
    $socket = New-Object Net.WebSockets.ClientWebSocket
    $socket.Options.Proxy = $null
    $socket.Options.KeepAliveInterval = [TimeSpan]::Zero
    [void]$socket.ConnectAsync([Uri]$request.url, $never).GetAwaiter().GetResult()
    $message = [ArraySegment[byte]]::new($utf8.GetBytes($request.message))
    [void]$socket.SendAsync($message, 'Text', $true, $never).GetAwaiter().GetResult()
    $buffer = [ArraySegment[byte]]::new([byte[]]::new(65536))
    $reply = New-Object IO.MemoryStream
    do {
        $part = $socket.ReceiveAsync($buffer, $never).GetAwaiter().GetResult()
        $reply.Write($buffer.Array, 0, $part.Count)
    } until ($part.EndOfMessage)
    $socket.Dispose()
    $utf8.GetString($reply.ToArray())
}

try {
    $request = $utf8.GetString([Convert]::FromBase64String([Console]::In.ReadLine())) | ConvertFrom-Json
    $text = switch ($request.action) {
        'folders' { Get-Folders }
        'exists' { Test-Path -LiteralPath $request.path -PathType Leaf }
        'start' { Start-Blockbench $request }
        'end' { Stop-Blockbench $request }
        'get' { Get-Body $request }
        'send' { Send-Message $request }
    }
    $answer = @{ Ok = "$text" }
} catch {
    $answer = @{ Err = $_.Exception.GetBaseException().Message }
}
[Console]::Out.WriteLine([Convert]::ToBase64String($utf8.GetBytes(($answer | ConvertTo-Json))))
