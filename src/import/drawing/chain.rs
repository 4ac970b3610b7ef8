//! Joins loose lines and arcs, end to end, into closed outlines.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::Path;
use crate::geometry::{Bounds, Point, Segment};

/// Ends no further apart than this, in metres, meet.
pub(super) const JOIN: f64 = 0.005;

#[derive(Default)]
pub(super) struct Chained {
    /// The outer edge of each set of paths that hang together.
    pub closed: Vec<Path>,
    /// Those that are part of no loop.
    pub loose: Vec<Path>,
    /// The areas into which lines divide an outline.
    pub faces: Vec<Path>,
    /// The ends that meet nothing.
    pub open_ends: Vec<Point>,
}

/// Ends that meet, as one node each.
#[derive(Default)]
struct Nodes {
    places: Vec<Point>,
    cells: HashMap<[i64; 2], Vec<usize>>,
}

impl Nodes {
    fn at(&mut self, p: Point) -> usize {
        let cell = |p: Point| (p / (4.0 * JOIN)).floor().to_array().map(|index| index as i64);
        let near = Bounds::near(p, JOIN)
            .corners()
            .map(cell)
            .into_iter()
            .dedup()
            .filter_map(|cell| self.cells.get(&cell))
            .flatten();
        let known = near.copied().find(|&node| self.places[node].distance(p) <= JOIN);
        known.unwrap_or_else(|| {
            self.cells.entry(cell(p)).or_default().push(self.places.len());
            self.places.push(p);
            self.places.len() - 1
        })
    }
}

/// Each path is two half-edges: number 2n runs along path n, and 2n + 1 back.
pub(super) fn chain(paths: &[Path]) -> Chained {
    let (mut nodes, mut seen) = (Nodes::default(), HashSet::new());
    let (mut edges, mut starts) = (Vec::<&Path>::new(), Vec::new());
    let (whole, paths): (Vec<_>, Vec<_>) = paths.iter().partition(|path| path.is_closed());
    for path in paths {
        let ends = [path.points[0], path.points[path.points.len() - 1]].map(|end| nodes.at(end));
        // Drawings often have a line twice, one on the other.
        let middle =
            (Bounds::of(path.points.iter().copied()).centre() / JOIN).round().to_array().map(|index| index as i64);
        if ends[0] != ends[1] && seen.insert((ends[0].min(ends[1]), ends[0].max(ends[1]), middle)) {
            edges.push(path);
            starts.extend(ends);
        }
    }
    let mut leaving = vec![Vec::new(); nodes.places.len()];
    starts.iter().enumerate().for_each(|(half, &node)| leaving[node].push(half));

    let mut tips = (0..leaving.len()).filter(|&node| leaving[node].len() == 1).collect_vec();
    let (open_ends, mut loose) = (tips.iter().map(|&node| nodes.places[node]).collect(), Vec::new());
    while let Some(tip) = tips.pop() {
        let Some(half) = leaving[tip].pop() else { continue };
        let far = starts[half ^ 1];
        leaving[far].retain(|&other| other != half ^ 1);
        tips.extend((leaving[far].len() == 1).then_some(far));
        loose.push(edges[half / 2].clone());
    }

    let points = |half: usize| {
        let own = &edges[half / 2].points;
        (0..own.len()).map(move |index| own[if half.is_multiple_of(2) { index } else { own.len() - 1 - index }])
    };
    let bearing = |&half: &usize| points(half).dedup().next_tuple().map_or(0.0, |(from, to)| (to - from).to_angle());
    let mut next = HashMap::new();
    for halves in &mut leaving {
        halves.sort_by(|a, b| bearing(a).total_cmp(&bearing(b)));
        next.extend(halves.iter().circular_tuple_windows().map(|(&half, &after)| (half ^ 1, after)));
    }
    // Always taking the sharpest right turn goes round each inner face clockwise, and round the outside the other way.
    let (mut closed, mut faces) = (whole.into_iter().cloned().collect_vec(), Vec::new());
    for first in 0..starts.len() {
        let (mut half, mut ring) = (first, Vec::new());
        while let Some(after) = next.remove(&half) {
            ring.push(nodes.places[starts[half]]);
            ring.extend(points(half).skip(1).take(edges[half / 2].points.len() - 2));
            half = after;
        }
        if let Some(&start) = ring.first() {
            let is_outer =
                Segment::around(&ring).map(|edge| (edge.from - start).perp_dot(edge.to - start)).sum::<f64>() > 0.0;
            ring.push(start);
            if is_outer { &mut closed } else { &mut faces }.push(Path { layer: edges[first / 2].layer, points: ring });
        }
    }
    Chained { closed, loose, faces, open_ends }
}
