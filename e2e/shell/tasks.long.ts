import { cellsOf, flatDocument, isBold } from '../applications/office.ts';
import { skillOf } from './shell.ts';
import { shellWithOffice, shellWithShop } from './stages.ts';

const PATIENT_MS = 900_000;

/** Runs the lines, none of which may use a verb, a tool or a flag that the skill does not tell of. */
async function play(shell, script: string): Promise<string> {
  const skill = skillOf('terminator');
  expect(
    script.match(/terminator (call )?\w+|--\w[\w-]*/g)!.filter((words) => !skill.includes(words)),
  ).toEqual([]);
  let printed = '';
  for (const line of script.trim().split('\n')) printed += await shell.sh(line);
  return printed;
}

test(
  'a table is entered, formatted and sorted in Calc, and what was saved does it again',
  async () => {
    const shell = shellWithOffice();
    const rows = [
      ['Item', 'Qty', 'Price', 'Total'],
      ['Pear', 3, 1.5, '=B2*C2'],
      ['Apple', 10, 0.25, '=B3*C3'],
      ['Mango', 2, 4, '=B4*C4'],
    ];
    const expectSorted = () => {
      const xml = shell.read('stock.fods');
      const cells = cellsOf(xml, 4, 4);
      expect(cells.map((row) => row.map(({ text }) => text).join())).toEqual([
        'Item,Qty,Price,Total',
        'Apple,10,$0.25,$2.50',
        'Pear,3,$1.50,$4.50',
        'Mango,2,$4.00,$8.00',
      ]);
      expect(cells[0].filter(({ style }) => isBold(xml, style))).toHaveLength(4);
    };
    const printed = await play(
      shell,
      `terminator open soffice -- --norestore stock.fods
    terminator tree
    terminator call write_table --at A1 --formulas --rows '${JSON.stringify(rows)}'
    terminator key cell:A1:D1 Ctrl+B
    terminator click cell:C2:D4
    terminator click --menu-path 'Format > Cells'
    terminator select 'name:"Category" >> role:Tree' Currency --timeout-ms 30000
    terminator click "$(terminator tree | grep -oP '@\\d+(?= .Button. OK$)')"
    terminator click cell:A1:D4
    terminator click --menu-path 'Data > Sort'
    terminator select 'name:"Sort Key 1" >> role:ComboBox' Total --timeout-ms 30000
    terminator click 'role:Button && name:"OK"'
    terminator read cell:A1:D4 --formulas
    terminator key Ctrl+S
    terminator save stock.yml
    terminator close`,
    );
    expect(printed).toContain('Apple\t10\t0.25\t2.5\n');
    expect(printed.length).toBeLessThan(12_000);
    expectSorted();

    shell.write('stock.fods', flatDocument('spreadsheet'));
    await shell.sh('terminator mcp run stock.yml');
    expectSorted();
  },
  PATIENT_MS,
);

test(
  'an order is placed in Firefox and its number read, and what was saved places another',
  async () => {
    const { shop, ...shell } = await shellWithShop();
    const printed = await play(
      shell,
      `terminator open ${shop.url('/order')} --process firefox
    terminator type "$(terminator tree | grep -oP '@\\d+(?= .Edit. Name)')" 'Zoë Byron'
    printenv SHOP_PASSWORD | terminator type 'role:Edit && name:Password' --stdin
    terminator type 'role:Spinner && name:Quantity' 3
    terminator type 'role:Edit && name:Due' 2028-02-29
    terminator select 'role:ComboBox && name:Size' Large
    terminator select 'role:ComboBox && name:Country' 'Land 199'
    terminator type 'role:Edit && name:Notes' $'Ring\\ntwice'
    terminator select 'role:CheckBox && name:Gift'
    terminator click 'role:RadioButton && name:Courier'
    terminator click 'role:Button && name:Drawing'
    terminator call choose_file --path plan.txt --timeout-ms 30000
    terminator click 'role:Button && name:"Place order"'
    terminator wait 'role:Text && name:Order number' --timeout-ms 30000
    terminator save order.yml --variables 'customer=Zoë Byron'
    terminator close`,
    );
    const order = {
      ...{ name: 'Zoë Byron', password: 'hunter22', quantity: '3', due: '2028-02-29', size: 'Large' },
      ...{
        country: 'Land 199',
        notes: 'Ring\r\ntwice',
        gift: 'on',
        by: 'courier',
        drawing: 'plan.txt:two doors',
      },
    };
    expect(printed).toContain('[Text] Order number 4711\n');
    expect(printed + shell.read('order.yml')).not.toContain('hunter22');

    await shell.sh(`terminator mcp run order.yml --inputs '{"customer":"Ada","password":"other one"}'`);
    expect(shop.orders).toMatchObject([order, { ...order, name: 'Ada', password: 'other one' }]);
  },
  PATIENT_MS,
);
