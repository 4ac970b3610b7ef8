use super::{Bounds, Ground, Point, point};

const ROWS: f64 = 64.0;
const COLUMNS: usize = 128;

/// A coarse map of where a deck is plain: well on it, and near nothing. Most units stand there, and one look at
/// this spares them every exact test.
#[derive(Clone, Debug)]
pub struct PlainMap {
    extent: Bounds,
    per_metre: Point,
    /// A bit for each row of each column.
    is_plain: [u64; COLUMNS],
}

impl PlainMap {
    pub fn new(ground: &Ground, features: impl Iterator<Item = Bounds>) -> Self {
        let extent = ground.bounds();
        let mut map = Self { extent, per_metre: point(COLUMNS as f64, ROWS) / extent.size(), is_plain: [0; COLUMNS] };
        // Each edge turns over the cells below it, which leaves those whose centres are inside.
        for edge in ground.region().edges() {
            for column in map.cells(edge.bounds()).0 {
                if let Some(y) = edge.y_at(extent.min.x + (column as f64 + 0.5) / map.per_metre.x) {
                    map.is_plain[column] ^= (1 << map.cell(point(0.0, y)).1) - 1;
                }
            }
        }
        for area in ground.region().edges().map(|edge| edge.bounds()).chain(features) {
            let (columns, rows) = map.cells(area);
            map.is_plain[columns].iter_mut().for_each(|column| *column &= !rows);
        }
        map
    }

    /// Points outside fall into the nearest cell.
    fn cell(&self, p: Point) -> (usize, u32) {
        let cell = (p - self.extent.min) * self.per_metre;
        ((cell.x as u32 as usize).min(COLUMNS - 1), (cell.y as u32).min(63))
    }

    fn cells(&self, area: Bounds) -> (std::ops::Range<usize>, u64) {
        let (low, high) = (self.cell(area.min), self.cell(area.max));
        (low.0..high.0.max(low.0) + 1, (u64::MAX << low.1) & (u64::MAX >> (63 - high.1)))
    }

    #[inline(always)]
    pub fn is_plain(&self, area: Bounds) -> bool {
        let (columns, rows) = self.cells(area);
        self.extent.encloses(area) & (self.is_plain[columns].iter().fold(rows, |all, column| all & column) == rows)
    }
}
