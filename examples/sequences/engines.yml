# One script for each engine. Each presses keys on one calculator, and together they work out 12 + 34.
#   terminator mcp run engines.yml
name: Every engine

steps:
  - name: The shell names the application
    tool_name: run_command
    arguments: { run: printf galculator }

  - tool_name: open_application
    arguments: { app_name: '${{ stdout }}' }

  - name: JavaScript presses 1
    tool_name: run_command
    arguments:
      engine: javascript
      run: |
        const key = await desktop.locator('role:Button && name:1').first(5000);
        await key.click();
        return { pressed: [key.name()] };

  - name: TypeScript presses 2 and +
    tool_name: run_command
    arguments: { engine: typescript, script_file: scripts/press.ts, env: { keys: ['2', '+'] } }

  - name: The sandbox presses 3
    tool_name: run_command
    arguments:
      engine: quickjs
      run: |
        const key = await desktop.locator('role:Button && name:3').first(5000);
        await key.click();
        return { pressed: [...pressed, key.name()] };

  - name: Python presses 4 and =, and reads the answer
    tool_name: run_command
    arguments:
      engine: python
      run: |
        for name in ['4', '=']:
            key = desktop.locator(f'role:Button && name:{name}').first(timeout_ms=5000)
            if key.is_enabled():
                key.click()
                pressed.append(key.name())
        display = await desktop.locator('role:Text && name:46').first(5000)
        return {'pressed': pressed, 'answer': display.name()}

output_parser: |
  if (sequenceResult.status !== 'success') return { success: false };
  return { success: answer === '46', message: pressed.join('') + answer };
