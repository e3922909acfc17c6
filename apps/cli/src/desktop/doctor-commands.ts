import type { Command } from 'commander';

export function addDoctorCommands(program: Command): void {
  program
    .command('doctor')
    .description('Check the desktop, permissions, libraries and programs, and print the fix for each problem')
    .option('--self-test', "also drive the system's calculator and text editor, for a bug report")
    .option('--json', 'print the checks as JSON')
    .action(async (options: { json?: boolean; selfTest?: boolean }) => {
      process.exitCode = await (await import('./doctor.ts')).doctor(options);
    });
  program
    .command('setup')
    .description("Install what is missing, switch on the desktop's accessibility, and check as doctor does")
    .option('-y, --yes', 'install without asking')
    .option('--allow-wayland-input', 'on GNOME with Wayland, allow keys, clicks and pictures from now on')
    .option('--skip-chrome', 'do not look for a browser')
    .option('--skip-vcredist', 'has no effect')
    .option('--skip-sdk', 'has no effect')
    .option('-v, --verbose', 'has no effect')
    .action(async (options: { yes?: boolean; skipChrome?: boolean; allowWaylandInput?: boolean }) => {
      process.exitCode = await (await import('./doctor.ts')).setup(options);
    });
}
