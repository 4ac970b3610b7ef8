//! The best straight lanes, worked out apart from the fill: with boxes and scan lines in place of no-fit polygons.

use deckplan::geometry::{Point, Segment};
use deckplan::model::Deck;

/// The most cars in lanes that run the whole deck, by dynamic programming over lane positions in 10 mm steps,
/// with the default gaps.
pub fn count(deck: &Deck, length: f64, width: f64) -> usize {
    let rings = || {
        [&deck.outline].into_iter().chain(&deck.holes).chain(deck.obstacles.iter().map(|obstacle| &obstacle.outline))
    };
    let edges: Vec<_> = rings().flat_map(|ring| Segment::around(ring.points())).collect();
    let is_in = |ring: &deckplan::geometry::Ring, p: Point| {
        Segment::around(ring.points()).filter(|edge| edge.y_at(p.x).is_some_and(|y| y > p.y)).count() % 2 == 1
    };
    let is_free = |p: Point| is_in(&deck.outline, p) && !rings().skip(1).any(|ring| is_in(ring, p));

    let cars_in_lane = |y: f64| {
        let (low, high) = (y - width / 2.0 - 0.1 + 1e-9, y + width / 2.0 + 0.1 - 1e-9);
        let in_band = edges.iter().filter(|edge| edge.bounds().max.y > low && edge.bounds().min.y < high);
        let mut walls: Vec<_> = in_band
            .map(|edge| {
                let x_at = |end: Point| {
                    if edge.vector().y == 0.0 {
                        end.x
                    } else {
                        edge.at((end.y.clamp(low, high) - edge.from.y) / edge.vector().y).x
                    }
                };
                (x_at(edge.from).min(x_at(edge.to)), x_at(edge.from).max(x_at(edge.to)))
            })
            .collect();
        walls.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut cars, mut from) = (0, f64::INFINITY);
        for (start, end) in walls {
            // Centres are whole millimetres.
            let (first, last) = (
                ((from + 0.3 + length / 2.0) * 1e3 - 1e-6).ceil(),
                ((start - 0.3 - length / 2.0) * 1e3 + 1e-6).floor(),
            );
            if first <= last && is_free(Point::new(from.midpoint(start), y)) {
                cars += ((last - first) / ((length + 0.3) * 1e3).round()) as usize + 1;
            }
            from = if from.is_finite() { from.max(end) } else { end };
        }
        cars
    };
    let (bounds, pitch) = (deck.outline.bounds(), ((width + 0.1) * 100.0 - 1e-6).ceil() as usize);
    let mut best = vec![0; pitch];
    for step in (bounds.min.y * 100.0).floor() as i32..=(bounds.max.y * 100.0).ceil() as i32 {
        best.push(best[best.len() - 1].max(best[best.len() - pitch] + cars_in_lane(f64::from(step) / 100.0)));
    }
    best[best.len() - 1]
}
