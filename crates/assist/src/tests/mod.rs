mod asking;
mod authoring;
mod stand_in;
