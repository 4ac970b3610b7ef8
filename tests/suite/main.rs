//! All tests of behaviour, in one program so that it is linked once.

mod blocks;
mod bookings;
mod command_line;
mod day;
mod directions;
mod drawings;
mod files;
mod fill;
mod gestures;
mod lists;
mod looks;
mod mutations;
mod papers;
mod reports;
mod routes;
mod rules;
mod ship_editor;
mod stability;
mod stow_all;
mod support;
mod voyage;
mod walk;
mod window;
