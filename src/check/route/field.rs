//! The cheapest paths from a landing to everywhere in one piece of free space, on a grid.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;

use super::Exit;
use crate::geometry::{Bounds, Ground, Point, Segment, Solid, point};

const CELL: f64 = 0.5;
const MOST_CELLS: f64 = 400_000.0;
/// What a step through a cell costs on top, if the piece touches the cell but not its centre.
const SQUEEZE: u32 = 30;
const TURN: u32 = 6;
const UNREACHED: u32 = u32::MAX;

/// A value for each cell of a grid.
#[derive(Clone)]
pub struct Raster<T> {
    origin: Point,
    cell: f64,
    columns: usize,
    rows: usize,
    values: Vec<T>,
}

impl<T: Copy + Default> Raster<T> {
    /// It has a rim of spare cells, so every cell that is used has four neighbours.
    pub fn over(extent: Bounds) -> Self {
        let size = extent.size().max(Point::ZERO);
        let cell = (size.element_product() / MOST_CELLS).sqrt().max(CELL);
        let origin = ((extent.min / cell).floor() - 2.0) * cell;
        let (columns, rows) = ((size.x / cell) as usize + 6, (size.y / cell) as usize + 6);
        Self { origin, cell, columns, rows, values: vec![T::default(); columns * rows] }
    }

    fn place(&self, p: Point) -> (usize, usize) {
        let cell = (p - self.origin) / self.cell;
        ((cell.x as usize).min(self.columns - 1), (cell.y as usize).min(self.rows - 1))
    }

    fn index(&self, p: Point) -> usize {
        let (column, row) = self.place(p);
        column * self.rows + row
    }

    fn centre(&self, index: usize) -> Point {
        self.origin + (point((index / self.rows) as f64, (index % self.rows) as f64) + 0.5) * self.cell
    }

    /// The cells that `area` touches.
    fn cells_in(&self, area: Bounds) -> impl Iterator<Item = usize> + use<T> {
        let (low, high, rows) = (self.place(area.min), self.place(area.max), self.rows);
        (low.0..=high.0).flat_map(move |column| (low.1..=high.1).map(move |row| column * rows + row))
    }

    pub fn at(&self, p: Point) -> T {
        self.values[self.index(p)]
    }

    /// Changes the cells whose centres are in `area`.
    pub fn paint(&mut self, area: Bounds, change: impl Fn(T) -> T) {
        // From the first centre that is not before the area, to the first that is past it.
        let (low, high) =
            ((area.min - self.origin) / self.cell + (0.5 - 1e-9), (area.max - self.origin) / self.cell + 0.5);
        let end_row = (high.y as usize).min(self.rows);
        for column in self.values.chunks_exact_mut(self.rows).take(high.x as usize).skip(low.x as usize) {
            column[(low.y as usize).min(end_row)..end_row].iter_mut().for_each(|value| *value = change(*value));
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Cover {
    #[default]
    None,
    /// A passage narrower than a cell shows only so.
    Touched,
    Centre,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub at: Point,
    /// How far from `at` the true path may lie.
    pub slack: f64,
    /// The same for every path through this cell of the field.
    pub cell: usize,
}

pub struct Field {
    cover: Raster<Cover>,
    cost: Vec<u32>,
    before: Vec<u32>,
}

impl Field {
    /// `toll` is what a step at a point costs, beyond its length.
    pub fn new(piece: &Ground, landing: &Ground, toll: impl Fn(Point) -> u32) -> Self {
        let cover = cover(piece);
        let (cost, before) = (vec![UNREACHED; cover.values.len()], (0..cover.values.len() as u32).collect());
        let mut field = Self { cover, cost, before };
        // One number to compare is quicker than a pair.
        let entry = |cost: u32, cell: usize| Reverse(u64::from(cost) << 32 | cell as u64);
        let mut queue = BinaryHeap::new();
        for (cell, cost) in field.cells_of(landing).collect_vec() {
            field.cost[cell] = cost;
            queue.push(entry(cost, cell));
        }
        let mut tolls = vec![UNREACHED; field.cost.len()];
        while let Some(Reverse(least)) = queue.pop() {
            let (cost, cell) = ((least >> 32) as u32, least as u32 as usize);
            if cost > field.cost[cell] {
                continue;
            }
            let straight_on = (2 * cell).wrapping_sub(field.before[cell] as usize);
            for next in [cell + field.cover.rows, cell - field.cover.rows, cell + 1, cell - 1] {
                if field.cover.values[next] != Cover::None && field.cost[next] > cost {
                    if tolls[next] == UNREACHED {
                        tolls[next] = 1 + field.squeeze(next) + toll(field.cover.centre(next));
                    }
                    let total = cost.saturating_add(tolls[next] + if next == straight_on { 0 } else { TURN });
                    if total < field.cost[next] {
                        (field.cost[next], field.before[next]) = (total, cell as u32);
                        queue.push(entry(total, next));
                    }
                }
            }
        }
        field
    }

    fn squeeze(&self, cell: usize) -> u32 {
        if self.cover.values[cell] == Cover::Touched { SQUEEZE } else { 0 }
    }

    /// The cells at a landing, each with a cost that favours those well on it.
    fn cells_of<'a>(&'a self, landing: &'a Ground) -> impl Iterator<Item = (usize, u32)> + 'a {
        let near = self.cover.cells_in(landing.bounds()).filter(|&cell| self.cover.values[cell] != Cover::None);
        near.filter_map(|cell| match self.cover.centre(cell) {
            centre if landing.contains(centre) => Some((cell, self.squeeze(cell))),
            centre => landing.nearest_edge(centre, self.cover.cell).map(|_| (cell, 20 * SQUEEZE)),
        })
    }

    /// From the cheapest cell of another landing, back to the field's own.
    pub fn path_from_landing(&self, landing: &Ground) -> impl Iterator<Item = Step> {
        let cheapest = self.cells_of(landing).min_by_key(|&(cell, cost)| self.cost[cell].saturating_add(cost));
        self.path_from(cheapest.map(|(cell, _)| cell))
    }

    /// For a unit at `centre` that has this exit: the cost, and the path from where it leaves the axis.
    /// `toll` is what driving over a point of the axis costs.
    pub fn path_from_axis(
        &self,
        centre: Point,
        Exit { axis, aside, .. }: Exit,
        toll: impl Fn(Point) -> u32,
    ) -> (u32, impl Iterator<Item = Step>) {
        let (start, mut best) = (axis.nearest(centre), (UNREACHED, None));
        for end in [axis.from, axis.to] {
            let (way, mut driven) = (Segment::new(start, end), 0_u32);
            let steps = (way.vector().length() / self.cover.cell).ceil().max(1.0);
            for at in (0..=steps as u32).map(|step| way.at(f64::from(step) / steps)) {
                for cell in [at, at + aside, at - aside].map(|p| self.cover.index(p)) {
                    let total = self.cost[cell].saturating_add(driven + self.squeeze(cell));
                    if total < best.0 {
                        best = (total, Some(cell));
                    }
                }
                driven = driven.saturating_add(1 + toll(at)).min(UNREACHED / 2);
            }
        }
        (best.0, self.path_from(best.1))
    }

    fn path_from(&self, cell: Option<usize>) -> impl Iterator<Item = Step> + use<'_> {
        let cells =
            std::iter::successors(cell, |&cell| Some(self.before[cell] as usize).filter(|&before| before != cell));
        cells.map(|cell| {
            // Between two centres the true path bulges a little round a corner.
            let slack = self.cover.cell * if self.cover.values[cell] == Cover::Touched { 0.75 } else { 0.1 };
            Step { at: self.cover.centre(cell), slack, cell }
        })
    }
}

fn cover(piece: &Ground) -> Raster<Cover> {
    let mut cover = Raster::over(piece.bounds());
    for edge in piece.region().edges() {
        let steps = (edge.vector().length() / cover.cell * 2.0).ceil().max(1.0);
        for (from, to) in (0..=steps as u32).map(|step| edge.at(f64::from(step) / steps)).tuple_windows() {
            cover.cells_in(Bounds::between(from, to)).for_each(|cell| cover.values[cell] = Cover::Touched);
        }
    }
    let mut crossings = Vec::new();
    for column in 0..cover.columns {
        let x = cover.centre(column * cover.rows).x;
        crossings.clear();
        piece.each_edge(Bounds { min: point(x, f64::MIN), max: point(x, f64::MAX) }, |edge| {
            crossings.extend(edge.y_at(x))
        });
        crossings.sort_by(f64::total_cmp);
        for (&low, &high) in crossings.iter().tuples() {
            cover.paint(Bounds { min: point(x, low), max: point(x, high) }, |_| Cover::Centre);
        }
    }
    cover
}
