import { AutomationError, tailOf } from '@terminator-kit/core';
import { runProgram } from '@terminator-kit/process';

const NO_LANGUAGE = 3;

/**
 * Takes a picture in base 64, and prints its words in the columns of tesseract's table. Only Windows PowerShell
 * can load these classes. The engine gives no confidence, and refuses a picture beyond a certain size.
 */
const SCRIPT = [
  "$ErrorActionPreference = 'Stop'",
  '[Console]::OutputEncoding = [Text.UTF8Encoding]::new($false)',
  'Add-Type -AssemblyName System.Runtime.WindowsRuntime',
  '$ocr = [Windows.Media.Ocr.OcrEngine, Windows.Foundation, ContentType = WindowsRuntime]',
  '$decoding = [Windows.Graphics.Imaging.BitmapDecoder, Windows.Foundation, ContentType = WindowsRuntime]',
  '$bitmaps = [Windows.Graphics.Imaging.SoftwareBitmap, Windows.Foundation, ContentType = WindowsRuntime]',
  '$results = [Windows.Media.Ocr.OcrResult, Windows.Foundation, ContentType = WindowsRuntime]',
  "$toTask = [WindowsRuntimeSystemExtensions].GetMethods().Where({ $_.Name -eq 'AsTask' -and $_.GetParameters().Count -eq 1 -and $_.GetParameters()[0].ParameterType.Name -eq 'IAsyncOperation`1' })[0]",
  'function Complete($operation, $type) { $toTask.MakeGenericMethod($type).Invoke($null, @($operation)).GetAwaiter().GetResult() }',
  '$engine = $ocr::TryCreateFromUserProfileLanguages()',
  `if (-not $engine) { exit ${NO_LANGUAGE} }`,
  '$bytes = [IO.MemoryStream]::new([Convert]::FromBase64String([Console]::In.ReadToEnd()))',
  '$decoder = Complete ($decoding::CreateAsync([IO.WindowsRuntimeStreamExtensions]::AsRandomAccessStream($bytes))) $decoding',
  '$bitmap = Complete ($decoder.GetSoftwareBitmapAsync()) $bitmaps',
  '$number = 0',
  'foreach ($line in (Complete ($engine.RecognizeAsync($bitmap)) $results).Lines) { $number++',
  'foreach ($word in $line.Words) { $box = $word.BoundingRect',
  '[Console]::WriteLine((5, 1, 1, 1, $number, 0, [int]$box.X, [int]$box.Y, [int]$box.Width, [int]$box.Height, 100, $word.Text) -join [char]9) } }',
].join('; ');

/** Reads a picture with the engine that comes with Windows, in the user's language. */
export async function runWindowsOcr(image: Buffer, signal: AbortSignal): Promise<string> {
  const { exitCode, stdout, stderr } = await runProgram(
    'powershell',
    ['-NoProfile', '-NonInteractive', '-InputFormat', 'None', '-Command', SCRIPT],
    { signal, input: image.toString('base64'), timeoutMs: Infinity, graceMs: 0 },
  );
  if (exitCode === 0) return stdout;
  const hint = 'Tesseract is used instead where it is on PATH: winget install UB-Mannheim.TesseractOCR';
  if (exitCode === NO_LANGUAGE)
    throw new AutomationError('MissingDependency', 'Windows has OCR for none of your languages', { hint });
  const complaint = tailOf(stderr.trim(), 500) || `exit code ${exitCode}`;
  throw new AutomationError('PlatformError', `Windows' OCR failed: ${complaint}`, { hint });
}
