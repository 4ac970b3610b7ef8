//! The one description of a drawing: shapes and text on a page, in millimetres from its top left corner.

use super::fonts;
use crate::geometry::{Bounds, Point, point};
use crate::wording::one_line;

pub(super) type Colour = [u8; 3];

pub(super) const INK: Colour = [0x16, 0x1c, 0x24];
pub(super) const GREY: Colour = [0x62, 0x6b, 0x76];
pub(super) const PALE: Colour = [0xc4, 0xca, 0xd1];
pub(super) const WHITE: Colour = [0xff; 3];
pub(super) const RED: Colour = [0xc8, 0x14, 0x28];

/// What a mark shows. A DXF file has a layer for each.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Layer {
    Deck,
    Obstacles,
    Zones,
    Panels,
    Ramps,
    Frames,
    /// Named for its legend entry.
    Cargo(String),
    Blocks,
    Headings,
    Electric,
    Dangerous,
    Ways,
    Findings,
    Labels,
    Sheet,
}

/// Tells areas apart where there is no colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Hatch {
    Rising,
    Dots,
    Falling,
    Upright,
    Crossed,
    Level,
    Squared,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fill {
    pub colour: Colour,
    pub hatch: Option<(Hatch, Colour)>,
}

impl From<Colour> for Fill {
    fn from(colour: Colour) -> Self {
        Self { colour, hatch: None }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Pen {
    pub colour: Colour,
    pub width: f64,
    pub dashed: bool,
}

impl Pen {
    pub const fn solid(colour: Colour, width: f64) -> Self {
        Self { colour, width, dashed: false }
    }

    pub const fn dashed(colour: Colour, width: f64) -> Self {
        Self { colour, width, dashed: true }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Font {
    pub size: f64,
    pub bold: bool,
    pub colour: Colour,
}

impl Font {
    pub const fn plain(size: f64) -> Self {
        Self { size, bold: false, colour: INK }
    }

    pub const fn bold(size: f64) -> Self {
        Self { size, bold: true, colour: INK }
    }

    pub const fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub fn width(self, text: &str) -> f64 {
        text.chars().map(|letter| fonts::advance(letter, self.bold)).sum::<f64>() * self.size
    }

    pub fn line_height(self) -> f64 {
        self.size * 1.35
    }

    /// Broken into lines no wider than `width`, at spaces where there are any.
    pub fn wrap(self, text: &str, width: f64) -> Vec<String> {
        let (mut lines, mut line, mut used) = (Vec::new(), String::new(), 0.0);
        for letter in one_line(text).chars() {
            let advance = fonts::advance(letter, self.bold) * self.size;
            if used + advance > width + 1e-6 && letter != ' ' && !line.is_empty() {
                let rest = line.split_off(line.rfind(' ').map_or(line.len(), |space| space + 1));
                lines.push(std::mem::replace(&mut line, rest));
                used = self.width(&line);
            }
            line.push(letter);
            used += advance;
        }
        lines.into_iter().chain([line]).collect()
    }

    /// Cut short, if need be, to one line.
    pub fn elide(self, text: &str, width: f64) -> String {
        let mut used = self.width("…");
        let fits = |letter: &char| {
            used += fonts::advance(*letter, self.bold) * self.size;
            used <= width
        };
        if self.width(text) <= width { text.into() } else { text.chars().take_while(fits).chain(['…']).collect() }
    }
}

pub(super) enum Mark {
    /// Rings, or lines where they have two points. Filled by the non-zero rule.
    Shape { paths: Vec<Vec<Point>>, fill: Option<Fill>, pen: Option<Pen> },
    /// `at` is the left end of the baseline.
    Text { at: Point, text: String, font: Font },
}

/// One page of drawing and text, which can be written as PDF, SVG, PNG or DXF.
pub struct Sheet {
    pub(super) size: Point,
    /// Millimetres to the metre, of the decks on it.
    pub(super) scale: f64,
    pub(super) marks: Vec<(Layer, Mark)>,
}

impl Sheet {
    pub(super) fn new(size: Point) -> Self {
        Self { size, scale: 1.0, marks: Vec::new() }
    }

    pub(super) fn shape(&mut self, layer: Layer, paths: Vec<Vec<Point>>, fill: Option<Fill>, pen: Option<Pen>) {
        if !paths.is_empty() {
            self.marks.push((layer, Mark::Shape { paths, fill, pen }));
        }
    }

    pub(super) fn rectangle(&mut self, layer: Layer, bounds: Bounds, fill: Option<Fill>, pen: Option<Pen>) {
        self.shape(layer, vec![bounds.corners().to_vec()], fill, pen);
    }

    pub(super) fn line(&mut self, layer: Layer, from: Point, to: Point, pen: Pen) {
        self.shape(layer, vec![vec![from, to]], None, Some(pen));
    }

    /// `top` is the top of the line, at the point `anchor` of its width: 0 is flush left and 1 flush right.
    pub(super) fn text(&mut self, layer: Layer, top: Point, anchor: f64, text: &str, font: Font) {
        let text = one_line(text);
        if !text.trim().is_empty() {
            let at = top + point(-anchor * font.width(&text), font.size * 1.02);
            self.marks.push((layer, Mark::Text { at, text, font }));
        }
    }

    /// Its lines of text, in the order of drawing.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.marks
            .iter()
            .filter_map(|(_, mark)| if let Mark::Text { text, .. } = mark { Some(text.as_str()) } else { None })
    }
}
