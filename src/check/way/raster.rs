//! A value for each cell of a grid over one deck.

use super::slab::Slab;
use crate::geometry::{Bounds, Frame, Point, point};

const CELL: f64 = 0.5;
/// On a deck that would need more, the cells are larger.
const MOST_CELLS: f64 = 400_000.0;

#[derive(Clone, Debug)]
pub struct Raster<T> {
    origin: Point,
    pub(super) cell: f64,
    columns: usize,
    pub(super) rows: usize,
    /// Column by column.
    pub(super) values: Vec<T>,
}

impl<T: Copy> Raster<T> {
    /// It has a rim of spare cells round `extent`.
    pub fn over(extent: Bounds, value: T) -> Self {
        let size = extent.size().max(Point::ZERO);
        let cell = (size.element_product() / MOST_CELLS).sqrt().max(CELL);
        let origin = ((extent.min / cell).floor() - 2.0) * cell;
        let (columns, rows) = ((size.x / cell) as usize + 6, (size.y / cell) as usize + 6);
        Self { origin, cell, columns, rows, values: vec![value; columns * rows] }
    }

    /// The same cells with other values.
    pub(super) fn map<U>(&self, change: impl Fn(T) -> U) -> Raster<U> {
        let Self { origin, cell, columns, rows, .. } = *self;
        Raster { origin, cell, columns, rows, values: self.values.iter().copied().map(change).collect() }
    }

    /// Points outside fall into the nearest cell.
    #[inline]
    fn place(&self, at: Point) -> (usize, usize) {
        let cell = (at - self.origin) / self.cell;
        ((cell.x as u32 as usize).min(self.columns - 1), (cell.y as u32 as usize).min(self.rows - 1))
    }

    #[inline]
    pub fn at(&self, at: Point) -> T {
        let (column, row) = self.place(at);
        self.values[column * self.rows + row]
    }

    pub(super) fn centre(&self, index: usize) -> Point {
        self.origin + (point((index / self.rows) as f64, (index % self.rows) as f64) + 0.5) * self.cell
    }

    /// Offers `change` each cell that `area` touches, with its centre.
    #[inline]
    pub(super) fn update(&mut self, area: Bounds, mut change: impl FnMut(Point, &mut T)) {
        let (low, high) = (self.place(area.min), self.place(area.max));
        for column in low.0..=high.0 {
            let x = self.origin.x + (column as f64 + 0.5) * self.cell;
            let cells = &mut self.values[column * self.rows..][low.1..=high.1.max(low.1)];
            for (row, value) in (low.1 as u32..).zip(cells) {
                change(point(x, self.origin.y + (f64::from(row) + 0.5) * self.cell), value);
            }
        }
    }

    /// Sets the cells whose centres are in `area`.
    pub fn paint(&mut self, area: Bounds, value: T) {
        self.update(area, |centre, own| *own = if area.contains(centre) { value } else { *own });
    }

    /// Sets the cells whose centres are within `margin` of a box that is given in the axes of `frame`.
    pub fn paint_near(&mut self, frame: Frame, area: Bounds, margin: f64, value: T) {
        let slab = Slab::of_box(frame, area);
        self.update(slab.bounds().grown(margin), |centre, own| {
            *own = if slab.squared_distance(centre) <= margin * margin { value } else { *own };
        });
    }

    /// The cells that are `wanted`, as rectangles.
    pub fn rectangles(&self, wanted: impl Fn(T) -> bool) -> Vec<Bounds> {
        let mut runs = Vec::new();
        for (column, cells) in self.values.chunks_exact(self.rows).enumerate() {
            let mut row = 0;
            for run in cells.chunk_by(|a, b| wanted(*a) == wanted(*b)) {
                if wanted(run[0]) {
                    let min = self.origin + point(column as f64, row as f64) * self.cell;
                    // A hair longer than the cell, so that it merges with a like run in the next column.
                    runs.push(Bounds { min, max: min + point(1.001, run.len() as f64) * self.cell });
                }
                row += run.len();
            }
        }
        Bounds::merge_lanes(runs)
    }

    /// Sets the outermost cells, so that every other has neighbours all round.
    pub(super) fn set_rim(&mut self, value: T) {
        for (index, column) in self.values.chunks_exact_mut(self.rows).enumerate() {
            if index == 0 || index == self.columns - 1 {
                column.fill(value);
            }
            (column[0], column[self.rows - 1]) = (value, value);
        }
    }
}
