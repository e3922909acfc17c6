export {
  Annotations,
  annotationsOf,
  type Highlight,
  type HighlightStyle,
  INSPECT_MODES,
  type InspectItem,
  type InspectMode,
  wantsActionOverlay,
} from './annotations.ts';
export { encodeJpeg, encodePng, fittedSize, fitWithin, saveScreenshot } from './images.ts';
export {
  type OcrLine,
  ocrText,
  type OcrWord,
  recognizeFile,
  recognizePixels,
  recognizeScreen,
  renderOcr,
} from './ocr.ts';
export {
  cropped,
  currentWindow,
  isShowing,
  monitorOf,
  type Picture,
  takePicture,
  uncover,
  windowsCovering,
} from './window-picture.ts';
