# Enters each row of people.csv into the editor Mousepad, and saves. Kill it halfway, and run it again.
#   terminator mcp run data-entry.yml --each people.csv
name: Enter people into a register

variables:
  name: { type: string }
  city: { type: string }
  born: { type: number }
  register: { type: string, default: register.txt }

selectors:
  window: role:Window && name:${{ register }}

steps:
  - id: editor
    name: Is the register open?
    tool_name: validate_element
    arguments: { selector: 'process:mousepad >> ${{ selectors.window }}', timeout_ms: 0 }

  - group_name: Open the register
    if: '!editor_result.exists'
    steps:
      - tool_name: run_command
        arguments:
          run: touch -- "$REGISTER"
          env: { REGISTER: '${{ register }}' }
      - tool_name: open_application
        arguments:
          # With no settings to keep, an editor that was killed does not ask about its last session.
          app_name: env
          arguments: [GSETTINGS_BACKEND=memory, mousepad, --disable-server, '${{ register }}']

  - name: Go to the end
    tool_name: press_key
    arguments: { process: mousepad, selector: '${{ selectors.window }}', key: '{Ctrl}{End}' }

  - name: Type the row
    tool_name: type_into_element
    arguments:
      process: mousepad
      selector: ${{ selectors.window }}
      text_to_type: '${{ name }} | ${{ city }} | ${{ born }}{Enter}'

  - name: Save
    tool_name: press_key
    arguments:
      process: mousepad
      selector: ${{ selectors.window }}
      key: '{Ctrl}s'
      # The title starts with a star for as long as there are unsaved changes.
      verify_element_not_exists: role:Window && name:*
