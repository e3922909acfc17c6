import { containsPoint, type Monitor, type Point, type Rect } from '@terminator-kit/accessibility';
import { AutomationError } from '@terminator-kit/core';
import { stringAt, type WaylandClient } from './transport/client.ts';

const Output = { Geometry: 0, Mode: 1, Scale: 3 };
const XdgOutput = { Position: 0, Size: 1, Name: 3 };
const [GET_XDG_OUTPUT, CURRENT_MODE] = [1, 1];

/** A monitor in pixels, as everywhere else, and where it lies in the compositor's own units. */
export interface Screen extends Monitor {
  layout: Rect;
}

interface Report {
  name: string;
  layout: Rect;
  mode: [number, number];
  turned: boolean;
  scale: number;
}

export class Outputs {
  readonly #client: WaylandClient;
  readonly #reports = new Map<number, Report>();
  #manager: number | undefined;

  constructor(client: WaylandClient) {
    this.#client = client;
  }

  list(): Screen[] {
    this.#client.sync();
    const reports = this.#client
      .offered('wl_output')
      .map((global) => this.#reports.get(global.name) ?? this.#watch(global));
    const density = ({ mode, turned, layout }: Report): number => mode[turned ? 1 : 0] / layout.width;
    // Spread by the densest, monitors of different scales cannot overlap.
    const spread = Math.max(...reports.map(density));
    return reports.map((report, index) => ({
      id: report.name,
      name: report.name,
      primary: index === 0,
      scaleFactor: density(report) === 1 ? report.scale : Math.round(100 * density(report)) / 100,
      x: Math.round(report.layout.x * spread),
      y: Math.round(report.layout.y * spread),
      width: report.mode[report.turned ? 1 : 0],
      height: report.mode[report.turned ? 0 : 1],
      layout: { ...report.layout },
    }));
  }

  /** The compositor would move the pointer to the nearest edge, and a click would land on something else. */
  at(point: Point): Screen {
    const screen = this.list().find((monitor) => containsPoint(monitor, point));
    if (screen) return screen;
    throw new AutomationError('InvalidArgument', `The point ${point.x},${point.y} is on no monitor`);
  }

  #watch(global: ReturnType<WaylandClient['offered']>[number]): Report {
    const client = this.#client;
    const layout = { x: 0, y: 0, width: 1, height: 1 };
    const report: Report = { name: `${global.name}`, layout, mode: [1, 1], turned: false, scale: 1 };
    const output = client.bind(global, 2, (opcode, body) => {
      if (opcode === Output.Geometry) report.turned = body.readInt32LE(body.length - 4) % 2 === 1;
      if (opcode === Output.Scale) report.scale = body.readInt32LE(0);
      if (opcode === Output.Mode && body.readUInt32LE(0) & CURRENT_MODE)
        report.mode = [body.readInt32LE(4), body.readInt32LE(8)];
    });
    this.#manager ??= client.bind('zxdg_output_manager_v1', 2);
    const details = client.create((opcode, body) => {
      if (opcode === XdgOutput.Position) [layout.x, layout.y] = [body.readInt32LE(0), body.readInt32LE(4)];
      if (opcode === XdgOutput.Size)
        [layout.width, layout.height] = [body.readInt32LE(0), body.readInt32LE(4)];
      if (opcode === XdgOutput.Name) report.name = stringAt(body, 0);
    });
    client.send(this.#manager, GET_XDG_OUTPUT, [details, output]);
    client.sync();
    this.#reports.set(global.name, report);
    return report;
  }
}
