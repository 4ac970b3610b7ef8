//! From lines to decks and their obstacles.

use std::cell::OnceCell;
use std::collections::HashSet;

use itertools::Itertools;

use super::chain::{JOIN, chain};
use super::{DrawingError, Path, Tracing};
use crate::geometry::{Bounds, Grid, Ground, MAX_COORDINATE, Point, Region, Ring, RingFault, Solid, point};
use crate::model::{Deck, Limit, Obstacle, Ship};
use crate::progress::Progress;
use crate::wording::{counted, metres, rounded};

/// Coordinates within this already fit a ship, with its origin at the stern or amidships.
const SHIP: Bounds = Bounds { min: point(-250.0, -100.0), max: point(500.0, 100.0) };
/// Only so many open ends have their gaps measured.
const MOST_OPEN_ENDS: usize = 2_000;

/// The end of a line that meets nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OpenEnd {
    pub at: Point,
    /// The nearest other such end.
    pub nearest: Option<Point>,
}

/// Closed, in the drawing's own coordinates in metres.
#[derive(Clone, Debug)]
pub struct Outline {
    pub layer: usize,
    pub points: Vec<Point>,
    area: f64,
    bounds: Bounds,
    /// The smallest outline that it lies in.
    pub parent: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Outlines {
    /// The largest first.
    pub closed: Vec<Outline>,
    /// The narrowest gap first.
    pub open_ends: Vec<OpenEnd>,
    open_count: usize,
    /// Where closed lines cross themselves. They are left out.
    pub crossings: Vec<Point>,
    /// All the layers, if outlines on different ones nest three deep and none was chosen.
    nested: Option<Vec<String>>,
}

/// Moved by `shift`, and to a tenth of a millimetre.
fn ring(points: &[Point], shift: Point) -> Result<Ring, RingFault> {
    Ring::new(points.iter().map(|&p| (p + shift).map(|metres| rounded(metres, 4))).collect())
}

impl Tracing {
    /// Of the named layers, or with none of all.
    pub fn outlines(&self, names: &[String], progress: &Progress) -> Result<Outlines, DrawingError> {
        let find = |name: &String| {
            let layer = self.layers.iter().position(|own| own.to_uppercase() == name.to_uppercase());
            layer.ok_or_else(|| DrawingError::NoSuchLayer { name: name.clone(), layers: self.layers.clone() })
        };
        let chosen: HashSet<_> = names.iter().map(find).try_collect()?;
        let paths = self.paths.iter().filter(|path| chosen.is_empty() || chosen.contains(&path.layer));
        let (whole, parts): (Vec<_>, Vec<_>) =
            paths.partition(|path| path.points[0].distance(path.points[path.points.len() - 1]) <= JOIN);

        // Within each layer first, so that a centreline on another cannot reshape an outline that it touches.
        let by_layer =
            parts.into_iter().into_group_map_by(|path| path.layer).into_iter().sorted_by_key(|(layer, _)| *layer);
        let (mut chained, loose): (Vec<_>, Vec<_>) =
            by_layer.map(|(_, paths)| chain(paths.into_iter())).map(|own| (own.closed, own.loose)).unzip();
        let across_layers = chain(loose.into_iter().flatten());
        chained.push(across_layers.closed);

        let mut outlines = Outlines {
            open_count: across_layers.open_ends.len(),
            open_ends: gaps(across_layers.open_ends),
            ..Outlines::default()
        };
        let whole = whole.into_iter().map(|path| (path.layer, &path.points[..path.points.len() - 1]));
        for (layer, points) in whole.chain(chained.iter().flatten().map(|Path { layer, points }| (*layer, &points[..])))
        {
            progress.go_on()?;
            outlines.add(layer, points)?;
        }
        outlines.nest(progress)?;
        let is_deep = |outline: &Outline| {
            let layers = std::iter::successors(Some(outline), |inner| Some(&outlines.closed[inner.parent?]))
                .take(3)
                .map(|own| own.layer);
            layers.collect_tuple().is_some_and(|(a, b, c)| a != b || b != c)
        };
        outlines.nested = (names.is_empty() && outlines.closed.iter().any(is_deep)).then(|| self.layers.clone());
        Ok(outlines)
    }
}

fn gaps(mut ends: Vec<Point>) -> Vec<OpenEnd> {
    ends.truncate(MOST_OPEN_ENDS);
    let nearest = |at: Point| {
        ends.iter()
            .copied()
            .filter(|&other| other != at)
            .min_by(|a, b| a.distance_squared(at).total_cmp(&b.distance_squared(at)))
    };
    let gap = |end: &OpenEnd| end.nearest.map_or(f64::MAX, |other| other.distance(end.at));
    ends.iter().map(|&at| OpenEnd { at, nearest: nearest(at) }).sorted_by(|a, b| gap(a).total_cmp(&gap(b))).collect()
}

impl Outlines {
    fn add(&mut self, layer: usize, points: &[Point]) -> Result<(), DrawingError> {
        let bounds = Bounds::of(points.iter().copied());
        let shift = -bounds.centre().round();
        match ring(points, shift) {
            Ok(ring) => {
                self.closed.push(Outline { layer, points: points.to_vec(), area: ring.area(), bounds, parent: None })
            }
            Err(RingFault::NoArea) => {}
            Err(RingFault::CrossesItself(at)) => self.crossings.push(at - shift),
            Err(RingFault::OutOfRange(_)) => return Err(DrawingError::TooLong(bounds.size().max_element())),
            Err(RingFault::TooManyPoints(_)) => return Err(DrawingError::TooLarge(Limit::RING_POINTS.name)),
        }
        Ok(())
    }

    fn nest(&mut self, progress: &Progress) -> Result<(), DrawingError> {
        let mut seen = HashSet::new();
        let key = |own: &Outline| {
            [own.bounds.min.x, own.bounds.min.y, own.bounds.max.x, own.bounds.max.y, own.area.sqrt()]
                .map(|figure| (figure / JOIN).round() as i64)
        };
        self.closed.retain(|outline| seen.insert(key(outline)));
        self.closed.sort_by(|a, b| b.area.total_cmp(&a.area));

        let index = Grid::new(self.closed.iter().map(|outline| outline.bounds).collect());
        let grounds = vec![OnceCell::new(); self.closed.len()];
        for inner in 0..self.closed.len() {
            progress.go_on()?;
            let (own, inside) = (&self.closed[inner], OnceCell::new());
            let holds = |&outer: &usize| {
                let ground = || grounds[outer].get_or_init(|| Ground::new(Region::within(&self.closed[outer].points)));
                let inside =
                    || *inside.get_or_init(|| Region::within(&own.points).inner_point().unwrap_or(own.points[0]));
                self.closed[outer].area > own.area * 1.001 && ground().contains(inside())
            };
            let parent = index.all(own.bounds).into_iter().rev().find(holds);
            self.closed[inner].parent = parent;
        }
        Ok(())
    }

    /// What the planner should know of lines that did not become outlines.
    pub fn remarks(&self) -> Vec<String> {
        let place = |p: Point| format!("({:.3}, {:.3})", p.x, p.y);
        let describe = |end: &OpenEnd| match end.nearest {
            Some(other) => format!("{}, {} from the next", place(end.at), metres(other.distance(end.at))),
            None => place(end.at),
        };
        let open = format!(
            "Lines that do not close have {}, in metres at {}.",
            counted(self.open_count, "open end"),
            self.open_ends.iter().take(4).map(describe).join("; ")
        );
        let crossed = self
            .crossings
            .iter()
            .take(4)
            .map(|&at| format!("An outline crosses itself at {} m, and is left out.", place(at)));
        Some(open).filter(|_| self.open_count > 0).into_iter().chain(crossed).collect()
    }

    /// Each outermost outline is a deck, the largest first, and all inside it are its obstacles.
    pub fn ship(&self, name: &str) -> Result<Ship, DrawingError> {
        self.nested.clone().map_or(Ok(()), |layers| Err(DrawingError::Nested(layers)))?;
        let roots = self.closed.iter().positions(|outline| outline.parent.is_none()).collect_vec();
        if roots.is_empty() {
            return Err(DrawingError::NoOutline);
        }
        Limit::DECKS.admit(roots.len()).map_err(|cause| cause.at("outermost outlines"))?;
        let all = Bounds::around(roots.iter().map(|&root| self.closed[root].bounds));
        let shift = |own: Bounds| {
            // Decks drawn one under another keep their places along the ship, and each is put on the centreline.
            let fits_along = SHIP.min.x <= all.min.x && all.max.x <= SHIP.max.x;
            let is_on_centreline = own.min.y <= JOIN && -JOIN <= own.max.y || roots.len() == 1 && SHIP.encloses(own);
            let stern = if all.size().x <= SHIP.max.x { all.min.x } else { own.min.x };
            point(if fits_along { 0.0 } else { -stern }, if is_on_centreline { 0.0 } else { -own.centre().y })
        };

        let (mut decks, mut deck_of) = (Vec::<(Deck, Point)>::new(), Vec::with_capacity(self.closed.len()));
        for outline in &self.closed {
            let deck = outline.parent.map_or(decks.len(), |parent| deck_of[parent]);
            let shift = decks.get(deck).map_or_else(|| shift(outline.bounds), |(_, shift)| *shift);
            let own = ring(&outline.points, shift).map_err(|fault| match fault {
                RingFault::OutOfRange(_) => {
                    DrawingError::TooLong(outline.bounds.size().max_element().max(MAX_COORDINATE))
                }
                other => crate::model::Cause::Ring(other).at(format_args!("deck {}", deck + 1)).into(),
            })?;
            deck_of.push(deck);
            match decks.get_mut(deck) {
                Some((deck, _)) => {
                    deck.obstacles.push(Obstacle { id: format!("O{}", deck.obstacles.len() + 1), outline: own })
                }
                None => decks.push((Deck::new((deck + 1).to_string(), own), shift)),
            }
        }
        let ship =
            Ship { name: name.into(), decks: decks.into_iter().map(|(deck, _)| deck).collect(), ..Ship::default() };
        ship.validate()?;
        Ok(ship)
    }
}
