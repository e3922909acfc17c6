const STOP = "$ErrorActionPreference = 'Stop'; ";
/** Before 7.3 there is no such preference. There a program's status is refused as it is being stored. */
const STOP_AT_PROGRAMS =
  'if (Test-Path variable:PSNativeCommandUseErrorActionPreference) { $PSNativeCommandUseErrorActionPreference = $true } ' +
  'else { $global:LASTEXITCODE = 0; (Get-Variable LASTEXITCODE -Scope Global).Attributes.Add(' +
  "[ValidateScript]::new({ if ($_) { throw 'It exited with status ' + $_ + '. ' }; $true })) }; ";
/** These must come first in a script. */
const HAS_HEADER = /^(?:\s|#.*\n)*(?:using\s|param\s*\()/i;

const quoted = (text: string): string => `'${text.replace(/['‘-‛]/g, '$&$&')}'`;

/** A command that runs the script `text`, or the `file` that holds it, until its first failure. */
export function stoppingPowerShell(text: string, file?: string): string {
  const settings = /\$LASTEXITCODE|\$\?/i.test(text) ? STOP : STOP + STOP_AT_PROGRAMS;
  if (file === undefined && !HAS_HEADER.test(text)) return settings + text;
  const script = file === undefined ? `([scriptblock]::Create(${quoted(text)}))` : quoted(file);
  return `${settings}& ${script}; if (-not $?) { exit $LASTEXITCODE }`;
}
