-- How much of each kind of model work was done in each UTC month. It outlasts the apps.
CREATE TABLE allowance (
    month TEXT NOT NULL,
    kind TEXT NOT NULL,
    used BIGINT NOT NULL,
    PRIMARY KEY (month, kind)
);
