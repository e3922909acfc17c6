import { identifyParts } from './date-fields.ts';

const partsOf = (...boxes) => identifyParts(boxes.map(([name, maximum]) => ({ name, maximum })));

test('in another language, the ranges tell a month from an hour of the same range', () => {
  expect(
    partsOf(['Año', 275760], ['Mes', 12], ['Día', 31], ['Horas', 12], ['Minutos', 59], ['a. m.', 2]),
  ).toEqual(['year', 'month', 'day', 'hour', 'minute', 'period']);
});

test('where `max` has cut the ranges short, only English names are trusted', () => {
  expect(partsOf(['Month Due', 3], ['Day Due', 12], ['Year Due', 2027])).toEqual(['month', 'day', 'year']);
  expect(partsOf(['Tag', 12], ['Monat', 3], ['Jahr', 2027])).not.toContain('day');
});
