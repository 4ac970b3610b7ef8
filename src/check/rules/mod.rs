//! The rules, a file each. To add one, write its [`Judge`] and put it in the list below.

mod axle_load;
mod blocked;
mod boundary;
mod clearance;
mod deck_load;
mod direction;
mod height;
mod judge;
mod keep_clear;
mod limit;
mod obstacle;
mod overbooked;
mod overlap;
mod segregation;
mod stability;

pub(super) use judge::{Judge, Suspects};

macro_rules! rules {
    ($($file:ident::$rule:ident,)*) => {
        /// One thing that a stow can get wrong. Findings of one unit are listed in this order.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Rule {
            $($rule),*
        }

        const RULES: &[(Rule, &dyn Judge)] = &[$((Rule::$rule, &$file::$rule)),*];
    };
}

rules! {
    overlap::Overlap,
    boundary::Boundary,
    obstacle::Obstacle,
    clearance::Clearance,
    keep_clear::KeepClear,
    height::Height,
    deck_load::DeckLoad,
    axle_load::AxleLoad,
    overbooked::Overbooked,
    blocked::Blocked,
    direction::Direction,
    stability::Stability,
    segregation::Segregation,
}

impl Rule {
    pub fn all() -> impl Iterator<Item = Self> {
        RULES.iter().map(|&(rule, _)| rule)
    }

    pub(super) fn judge(self) -> &'static dyn Judge {
        RULES[self as usize].1
    }

    /// Its name in files and in output for other programs.
    pub fn key(self) -> &'static str {
        self.judge().key()
    }

    /// Its name for people.
    pub fn title(self) -> &'static str {
        self.judge().title()
    }

    /// Whether a small move of a unit can mend a finding of it.
    pub fn is_mended_nearby(self) -> bool {
        self.judge().is_mended_nearby()
    }

    /// "too tall for deck 10 by 0.03 m", for a lot that misses its limit on a deck `by` so much.
    pub fn refusal(self, deck: &str, by: Option<f64>) -> String {
        self.judge().refusal(deck, by)
    }
}
