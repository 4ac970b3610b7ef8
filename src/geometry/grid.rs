use glam::{Vec4, Vec4Swizzles, vec4};
use itertools::Itertools;

use super::{Bounds, Point, point};

/// A uniform grid over boxes. Cargo is of much the same size and evenly spread, which suits a grid
/// better than a tree: it is built in two passes, so an edited deck is simply indexed again.
#[derive(Clone, Debug)]
pub struct Grid {
    boxes: Vec<Bounds>,
    cells: Cells,
    /// Where each cell's part of `entries` starts, with one more for the end.
    starts: Vec<u32>,
    /// An item, under two flags for whether the cell is in the first column and the first row of those that it is in.
    entries: Vec<u32>,
    /// For each entry, its box as one SIMD comparison can test it. Rounding to `f32` keeps order, so it loses no hit.
    keys: Vec<Vec4>,
    /// Boxes that are no further apart than this share a cell.
    margin: f64,
}

#[derive(Clone, Copy, Debug)]
struct Cells {
    extent: Bounds,
    per_metre: Point,
    columns: u32,
    rows: u32,
}

type Cell = (u32, u32);

/// A cell with more entries has too many pairs to try.
const CROWD: usize = 48;
const FIRST_COLUMN: u32 = 1 << 31;
const FIRST_ROW: u32 = 1 << 30;
const FIRST: u32 = FIRST_COLUMN | FIRST_ROW;

impl Cells {
    fn new(extent: Bounds, size: Point) -> Self {
        let count = extent.size().max(Point::ZERO) / size + 1.0;
        Self { extent, per_metre: size.recip(), columns: count.x as u32, rows: count.y as u32 }
    }

    /// Points outside the extent fall into the nearest cell.
    fn of(&self, p: Point) -> Cell {
        let cell = (p - self.extent.min) * self.per_metre;
        ((cell.x as u32).min(self.columns - 1), (cell.y as u32).min(self.rows - 1))
    }

    fn index(&self, (column, row): Cell) -> usize {
        column as usize * self.rows as usize + row as usize
    }

    /// Gives each cell's index and flags.
    fn each_in(&self, (low, high): (Cell, Cell), mut visit: impl FnMut(usize, u32)) {
        let mut flags = FIRST;
        for column in low.0..high.0 + 1 {
            for cell in self.index((column, low.1))..self.index((column, high.1)) + 1 {
                visit(cell, flags);
                flags &= FIRST_COLUMN;
            }
            flags = FIRST_ROW;
        }
    }
}

impl Grid {
    pub fn new(boxes: Vec<Bounds>) -> Self {
        Self::with_margin(boxes, 0.0)
    }

    /// `margin` is how far [`Self::suspects`] looks.
    pub fn with_margin(boxes: Vec<Bounds>, margin: f64) -> Self {
        let mean = boxes.iter().map(|b| b.size().max(Point::ZERO)).sum::<Point>() / boxes.len().max(1) as f64;
        Self::with_cells(boxes, (mean * point(2.0, 1.5)).max(Point::splat(0.01)), margin)
    }

    /// One row of cells, for the edges of a deck: few of them pass any one x.
    pub fn of_columns(boxes: Vec<Bounds>) -> Self {
        let length = Bounds::around(boxes.iter().copied()).size().x;
        let width = (length / boxes.len().max(1) as f64).max(0.001);
        Self::with_cells(boxes, point(width, 1e9), 0.0)
    }

    fn with_cells(boxes: Vec<Bounds>, mut size: Point, margin: f64) -> Self {
        let extent = Bounds::around(boxes.iter().copied());
        // Cells grow until memory is in proportion to the boxes, whatever their sizes and spread.
        let budget = 8 * boxes.len() as u64 + 64;
        let (cells, spans) = loop {
            let cells = Cells::new(extent, size);
            if u64::from(cells.columns) * u64::from(cells.rows) <= budget {
                let span = |b: &Bounds| (cells.of(b.min - margin / 2.0), cells.of(b.max.max(b.min) + margin / 2.0));
                let spans: Vec<_> = boxes.iter().map(span).collect();
                let entries = spans.iter().map(|(low, high)| u64::from((high.0 - low.0 + 1) * (high.1 - low.1 + 1)));
                if entries.sum::<u64>() <= budget {
                    break (cells, spans);
                }
            }
            size *= 2.0;
        };

        let mut starts = vec![0; (cells.columns * cells.rows) as usize + 1];
        spans.iter().for_each(|&span| cells.each_in(span, |cell, _| starts[cell] += 1));
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let (mut entries, mut keys) = (vec![0; total as usize], vec![Vec4::ZERO; total as usize]);
        for (item, (&span, Bounds { min, max })) in spans.iter().zip(&boxes).enumerate().rev() {
            let key = vec4(min.x as f32, min.y as f32, -max.x as f32, -max.y as f32);
            cells.each_in(span, |cell, flags| {
                starts[cell] -= 1;
                (entries[starts[cell] as usize], keys[starts[cell] as usize]) = (item as u32 | flags, key);
            });
        }
        Self { boxes, cells, starts, entries, keys, margin }
    }

    pub fn margin(&self) -> f64 {
        self.margin
    }

    pub fn extent(&self) -> Bounds {
        self.cells.extent
    }

    pub fn bounds(&self, item: usize) -> Bounds {
        self.boxes[item]
    }

    /// Offers `found` each box that meets `area`, once, until it answers true.
    #[inline]
    pub fn any(&self, area: Bounds, found: impl FnMut(usize) -> bool) -> bool {
        self.any_but(usize::MAX, area, found)
    }

    /// As [`Self::any`], passing over one item: a unit that looks for its neighbours would meet itself in each cell.
    #[inline]
    pub fn any_but(&self, skipped: usize, area: Bounds, mut found: impl FnMut(usize) -> bool) -> bool {
        if !area.meets(self.cells.extent) {
            return false;
        }
        let (low, high) = (self.cells.of(area.min), self.cells.of(area.max));
        let key = vec4(area.max.x as f32, area.max.y as f32, -area.min.x as f32, -area.min.y as f32);
        for column in low.0..high.0 + 1 {
            // The cells of a column lie one after another.
            let start = |row: u32| self.starts[self.cells.index((column, row))] as usize;
            let (first, second_row, end) = (start(low.1), start(low.1 + 1), start(high.1.max(low.1) + 1));
            let in_first_column = if column == low.0 { FIRST_COLUMN } else { 0 };
            for ((place, &entry), own_key) in (first..).zip(&self.entries[first..end]).zip(&self.keys[first..end]) {
                // A box lies in several cells; it counts in the first that it shares with the area.
                let is_first = entry | in_first_column | (u32::from(place < second_row) * FIRST_ROW) >= FIRST;
                let item = (entry & !FIRST) as usize;
                let is_candidate =
                    own_key.cmple(key).bitmask() * u32::from(is_first) * u32::from(item != skipped) == 0b1111;
                if is_candidate && self.boxes[item].meets(area) && found(item) {
                    return true;
                }
            }
        }
        false
    }

    /// The items that `clash` with another within the margin, and all those in a crowd, in order. Going through the
    /// cells once is several times quicker than a search for each item.
    pub fn suspects(&self, clash: impl Fn(usize, usize) -> bool) -> Vec<usize> {
        let (mut suspects, item) = (Vec::new(), |entry: u32| (entry & !FIRST) as usize);
        let mut candidates = [[0; 2]; CROWD * CROWD / 2];
        for (start, end) in self.starts.iter().map(|&start| start as usize).tuple_windows() {
            let (entries, keys) = (&self.entries[start..end], &self.keys[start..end]);
            if entries.len() > CROWD {
                suspects.extend(entries.iter().copied().map(item));
                continue;
            }
            // Every pair is written down, and the next goes over it unless it counts: a branch here would be mispredicted.
            let mut count = 0;
            for (place, (&own, key)) in entries.iter().zip(keys).enumerate().skip(1) {
                let reach = self.margin as f32 - key.zwxy();
                for (&other, other_key) in entries[..place].iter().zip(keys) {
                    candidates[count] = [own, other];
                    // A pair counts in the first cell that the two share.
                    count += usize::from((other_key.cmple(reach).bitmask() == 0b1111) & (own | other >= FIRST));
                }
            }
            for pair in &candidates[..count] {
                let [a, b] = pair.map(item);
                if clash(a, b) {
                    suspects.extend([a, b]);
                }
            }
        }
        suspects.sort_unstable();
        suspects.dedup();
        suspects
    }

    pub fn each(&self, area: Bounds, mut found: impl FnMut(usize)) {
        self.any(area, |item| {
            found(item);
            false
        });
    }

    /// The boxes that meet `area`, in the order in which they were given.
    pub fn all(&self, area: Bounds) -> Vec<usize> {
        let mut items = Vec::new();
        self.each(area, |item| items.push(item));
        items.sort_unstable();
        items
    }
}
