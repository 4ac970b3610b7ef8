//! Cuts lines where they meet other than end to end, so that they can be chained.

use itertools::Itertools;

use super::Path;

use super::chain::JOIN;
use crate::geometry::{Bounds, Grid, Point, Segment};

/// A line may run so far past a corner, in metres and as a share of its last piece.
const OVERSHOOT: (f64, f64) = (2.0, 0.3);
/// So many lines near one end are no corner of a ship.
const MOST_NEIGHBOURS: usize = 200;

/// A place along a path: the index of a piece, plus a share of it.
type Station = f64;

/// The paths, each cut where another ends on it, and without what runs past a corner. With them, for each of the
/// paths that were given, whether it was cut.
pub(super) fn cut(paths: &[&Path]) -> (Vec<Path>, Vec<bool>) {
    let mut pieces = Vec::new();
    for (path, own) in paths.iter().enumerate() {
        pieces.extend(
            own.points.windows(2).enumerate().map(|(index, ends)| (path, index, Segment::new(ends[0], ends[1]))),
        );
    }
    let grid = Grid::new(pieces.iter().map(|(.., piece)| Bounds::between(piece.from, piece.to)).collect());
    let mut stations: Vec<Vec<Station>> = paths.iter().map(|path| vec![0.0, (path.points.len() - 1) as f64]).collect();
    let mut is_cut = vec![false; paths.len()];
    for (path, own) in paths.iter().enumerate().filter(|(_, own)| !own.is_closed()) {
        let last = own.points.len() - 1;
        for (slot, end, inner) in [(0, 0, 1), (1, last, last - 1)] {
            let (tip, inward) = (own.points[end], own.points[inner] - own.points[end]);
            let stub = Segment::new(tip, tip + (inward * OVERSHOOT.1).clamp_length_max(OVERSHOOT.0));
            let mut near = Vec::new();
            grid.any(Bounds::between(stub.from, stub.to).grown(JOIN), |piece| {
                near.push(pieces[piece]);
                near.len() > MOST_NEIGHBOURS
            });
            near.retain(|&(other, index, _)| other != path || index.abs_diff(end.min(inner)) > 1);
            let touched =
                near.iter().filter(|(.., piece)| piece.distance(tip) <= JOIN).map(|&own| (own, tip)).collect_vec();
            let crossings = near.iter().filter_map(|&own| Some((own, crossing(stub, own.2)?)));
            let crossed =
                crossings.min_by(|a, b| a.1.distance(tip).total_cmp(&b.1.distance(tip))).filter(|_| touched.is_empty());
            if let Some((_, at)) = crossed {
                stations[path][slot] += (inner as f64 - end as f64) * at.distance(tip) / inward.length();
            }
            for ((other, index, piece), at) in touched.into_iter().chain(crossed) {
                let share = piece.nearest(at).distance(piece.from) / piece.vector().length().max(1e-12);
                stations[other].push(index as f64 + share);
                is_cut[other] = true;
            }
        }
    }
    (paths.iter().zip(stations).flat_map(|(path, stations)| between(path, stations)).collect(), is_cut)
}

fn crossing(a: Segment, b: Segment) -> Option<Point> {
    let across = a.vector().perp_dot(b.vector());
    let [on_a, on_b] = [b, a].map(|other| (b.from - a.from).perp_dot(other.vector()) / across);
    let slack = JOIN / b.vector().length();
    ((0.0..=1.0).contains(&on_a) && (-slack..=1.0 + slack).contains(&on_b)).then(|| a.at(on_a))
}

/// The first two stations are the path's ends.
fn between(path: &Path, mut stations: Vec<Station>) -> Vec<Path> {
    let at = |station: Station| {
        let index = (station as usize).min(path.points.len() - 2);
        path.points[index].lerp(path.points[index + 1], station - index as f64)
    };
    let whole = stations[0]..=stations[1];
    stations.retain(|station| whole.contains(station));
    stations.sort_by(f64::total_cmp);
    let part = |(from, to): (Station, Station)| {
        let inner = &path.points[(from as usize + 1).min(to.ceil() as usize)..to.ceil() as usize];
        Path { layer: path.layer, points: [&[at(from)], inner, &[at(to)]].concat() }
    };
    stations
        .into_iter()
        .tuple_windows()
        .map(part)
        .filter(|part| Bounds::of(part.points.iter().copied()).size().length() > JOIN)
        .collect()
}
