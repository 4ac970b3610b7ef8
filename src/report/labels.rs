//! Labels on a drawing, none of which lies over another.

use super::sheet::{Colour, Font, Layer, Pen, Sheet, WHITE};
use crate::geometry::{Bounds, Point, point};

const PADDING: Point = point(0.5, 0.15);

/// Keeps track of the room that labels have taken within a frame.
pub(super) struct Labels {
    pub frame: Bounds,
    taken: Vec<Bounds>,
}

impl Labels {
    pub fn new(frame: Bounds) -> Self {
        Self { frame, taken: Vec::new() }
    }

    pub fn keep_clear(&mut self, area: Bounds) {
        self.taken.push(area);
    }

    pub fn size(lines: &[String], font: Font) -> Point {
        let width = lines.iter().map(|line| font.width(line)).fold(0.0, f64::max);
        point(width, font.line_height() * lines.len() as f64) + 2.0 * PADDING
    }

    /// The free place nearest to `at`, no more than `steps` label sizes away.
    pub fn find_room(&self, at: Point, size: Point, steps: i32) -> Option<Bounds> {
        let pitch = point(size.x / 2.0, size.y) + 0.3;
        let offsets = itertools::iproduct!(-2 * steps..=2 * steps, -steps..=steps);
        let places = offsets.map(|(x, y)| {
            let centre = at + point(f64::from(x), f64::from(y)) * pitch;
            Bounds::centred(centre.min(self.frame.max - size / 2.0).max(self.frame.min + size / 2.0), size)
        });
        let free = places.filter(|place| !self.taken.iter().any(|taken| taken.meets(*place)));
        free.min_by(|a, b| a.centre().distance(at).total_cmp(&b.centre().distance(at)))
    }

    /// Draws a label in `place`, with a line to `at` if that is not under it.
    pub fn draw(&mut self, sheet: &mut Sheet, place: Bounds, at: Point, lines: &[String], font: Font, border: Colour) {
        let pen = Pen::solid(border, 0.12);
        if !place.contains(at) {
            // The white edge lifts the line off the hatching that it crosses.
            for pen in [Pen::solid(WHITE, 0.7), Pen::solid(font.colour, 0.22)] {
                sheet.line(Layer::Labels, at, at.clamp(place.min, place.max), pen);
            }
        }
        sheet.rectangle(Layer::Labels, place, Some(WHITE.into()), Some(pen));
        for (line, row) in lines.iter().zip(0..) {
            let top = point(place.centre().x, place.min.y + PADDING.y + f64::from(row) * font.line_height());
            sheet.text(Layer::Labels, top, 0.5, line, font);
        }
        self.taken.push(place);
    }

    /// Says whether there was room.
    pub fn add(&mut self, sheet: &mut Sheet, at: Point, text: String, font: Font, steps: i32) -> bool {
        let lines = [font.elide(&text, self.frame.size().x / 2.0)];
        let place = self.find_room(at, Self::size(&lines, font), steps);
        place.inspect(|&place| self.draw(sheet, place, at, &lines, font, font.colour)).is_some()
    }
}
