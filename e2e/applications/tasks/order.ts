import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { OFFLINE_BROWSER } from '../../browser/site.ts';
import { temporaryHome } from '../../support/index.ts';
import { offlineFirefoxProfile, type startShop } from '../testing/shop.ts';
import { pick, type Task } from './task.ts';

type Shop = Awaited<ReturnType<typeof startShop>>;

/** An order is filled in with a file. `perform` gives the confirmation. */
export function placedOrder(browser: string, shop: () => Shop): Task {
  let earlier = 0;
  const task: Task = {
    smallest: [900, 700],
    home() {
      const home = temporaryHome(OFFLINE_BROWSER);
      offlineFirefoxProfile(join(home.path, '.local/share/terminator/browser/firefox'));
      return home;
    },
    prepare(round, home) {
      earlier = shop().orders.length;
      const drawing = join(home.path, `plan ${round}.txt`);
      writeFileSync(drawing, 'two doors');
      return {
        name: `Zoë ${round}`,
        password: `hunter2${round}`,
        due: pick(round, '2028-02-29', '2031-11-05'),
        size: pick(round, 'Large', 'Medium'),
        country: `Land ${round}`,
        drawing,
      };
    },
    async perform(mcp, { name, password, due, size, country, drawing }) {
      const act = (tool, selector, more = {}) =>
        mcp.call(tool, { selector: `role:Document >> ${selector}`, timeout_ms: 15_000, ...more });
      await mcp.call('navigate_browser', { url: shop().url('/order'), process: browser });
      await act('set_value', 'role:Edit && name:Name', { value: name });
      await act('type_into_element', 'role:Edit && name:Password', { text_to_type: password });
      await act('set_value', 'role:Spinner && name:Quantity', { value: '3' });
      await act('set_value', 'role:Edit && name:Due', { value: due });
      await act('type_into_element', 'role:Edit && name:At', { text_to_type: '14:05' });
      await act('type_into_element', 'role:Edit && name:Pickup', { text_to_type: '12/31/2027 12:00 AM' });
      await act('select_option', 'role:ComboBox && name:Size', { option_name: size });
      // The second time, the list opens far from its top.
      for (const option_name of ['Land 199', country])
        await act('select_option', 'role:ComboBox && name:Country', { option_name });
      await act('select_option', 'role:List && name:Wrapping', { option_name: 'Cloth' });
      await act('type_into_element', 'role:Edit && name:Notes', { text_to_type: 'Ring\ntwice' });
      // The suggestions for this text lie over the slider.
      await act('type_into_element', 'name:Colour && !role:Text', { text_to_type: 'Re' });
      await act('click_element', 'role:Slider');
      await act('set_selected', 'role:CheckBox && name:Gift', { state: true });
      await act('click_element', 'role:RadioButton && name:Courier');
      await act('click_element', 'role:Button && name:Drawing');
      await mcp.call('choose_file', { path: drawing, process: browser });
      await act('click_element', 'role:Button && name:Place order');
      return (await act('wait_for_element', 'role:Text && name:Order number')).element.name;
    },
    judge({ drawing, ...typed }) {
      expect(shop().orders.slice(earlier)).toEqual([
        {
          ...typed,
          street: '',
          quantity: '3',
          at: '14:05',
          pickup: '2027-12-31T00:00',
          colour: 'Re',
          wrapped: 'Cloth',
          notes: 'Ring\r\ntwice',
          gift: 'on',
          by: 'courier',
          tip: '5',
          drawing: `${basename(drawing)}:two doors`,
        },
      ]);
    },
    judgeUnfinished: (values) => shop().orders.length > earlier && task.judge(values),
  };
  return task;
}
