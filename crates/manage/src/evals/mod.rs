//! Tests of whether models pick the right action.
