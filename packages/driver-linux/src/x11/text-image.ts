import type { OverlayLabel } from '@terminator-kit/accessibility';
import { loadLibrary, type Pointer } from '../host/libraries.ts';
import { bytesAt } from './libxcb.ts';

/** Pixels in the X server's order: blue, green, red and an unused byte. */
export interface Image {
  width: number;
  height: number;
  data: Buffer;
}

const CAIRO_FORMAT_RGB24 = 1;
const PANGO_SCALE = 1024;
const PANGO_ELLIPSIZE_END = 3;
const MAX_CHARACTERS = 500;
const MAX_FONT_PIXELS = 200;

/** Pango's library leads to the Cairo and GLib that it was linked with. */
const SIGNATURES = [
  'void *cairo_image_surface_create(int, int, int)',
  'void *cairo_image_surface_get_data(void *)',
  'void cairo_surface_flush(void *)',
  'void cairo_surface_destroy(void *)',
  'void *cairo_create(void *)',
  'void cairo_destroy(void *)',
  'void cairo_set_source_rgb(void *, double, double, double)',
  'void cairo_paint(void *)',
  'void cairo_move_to(void *, double, double)',
  'void *pango_cairo_font_map_get_default()',
  'void *pango_font_map_create_context(void *)',
  'void *pango_layout_new(void *)',
  'void *pango_font_description_from_string(str)',
  'void pango_font_description_free(void *)',
  'void pango_layout_set_font_description(void *, void *)',
  'void pango_layout_set_text(void *, str, int)',
  'void pango_layout_set_width(void *, int)',
  'void pango_layout_set_ellipsize(void *, int)',
  'void pango_layout_get_pixel_size(void *, _Out_ int *, _Out_ int *)',
  'void pango_cairo_show_layout(void *, void *)',
  'void g_object_unref(void *)',
] as const;

type NameIn<Signature> = Signature extends `void *${infer Name}(${string}`
  ? Name
  : Signature extends `void ${infer Name}(${string}`
    ? Name
    : never;
type Pango = Record<NameIn<(typeof SIGNATURES)[number]>, (...args: unknown[]) => Pointer>;

let loaded: Pango | undefined;

function pango(): Pango {
  if (loaded) return loaded;
  const library = loadLibrary('libpangocairo-1.0.so.0', 'Drawing labels');
  return (loaded = Object.fromEntries(
    SIGNATURES.map((signature) => [/(\w+)\(/.exec(signature)?.[1], library.func(signature)]),
  ) as Pango);
}

const channels = (color: number): number[] => [16, 8, 0].map((shift) => ((color >> shift) & 0xff) / 0xff);

/** One line of text on a plain ground, cut short with an ellipsis at `maxWidth`. */
export function renderText(label: Omit<OverlayLabel, 'position'>, ground: number, maxWidth: number): Image {
  const c = pango();
  const size = Math.min(Math.max(Math.round(label.size) || 1, 1), MAX_FONT_PIXELS);
  const margin = Math.ceil(size / 4);
  const fonts = c.pango_font_map_create_context(c.pango_cairo_font_map_get_default());
  const layout = c.pango_layout_new(fonts);
  const font = c.pango_font_description_from_string(`Sans ${label.bold ? 'Bold ' : ''}${size}px`);
  c.pango_layout_set_font_description(layout, font);
  c.pango_font_description_free(font);
  c.pango_layout_set_text(
    layout,
    label.text.slice(0, MAX_CHARACTERS).replace(/[\s\p{Cc}\p{Cs}]+/gu, ' '),
    -1,
  );
  const measure = (): [number, number] => {
    const [across, down] = [[0], [0]] as [[number], [number]];
    c.pango_layout_get_pixel_size(layout, across, down);
    return [across[0] + 2 * margin, down[0] + margin];
  };
  if (measure()[0] > maxWidth) {
    c.pango_layout_set_width(layout, (maxWidth - 2 * margin) * PANGO_SCALE);
    c.pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
  }
  const [width, height] = measure();

  const surface = c.cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
  const canvas = c.cairo_create(surface);
  c.cairo_set_source_rgb(canvas, ...channels(ground));
  c.cairo_paint(canvas);
  c.cairo_set_source_rgb(canvas, ...channels(label.color));
  c.cairo_move_to(canvas, margin, margin / 2);
  c.pango_cairo_show_layout(canvas, layout);
  c.cairo_surface_flush(surface);
  const data = bytesAt(c.cairo_image_surface_get_data(surface), 4 * width * height);
  c.cairo_destroy(canvas);
  c.cairo_surface_destroy(surface);
  c.g_object_unref(layout);
  c.g_object_unref(fonts);
  return { width, height, data };
}
