package eval

// AUC lets the tests outside the package check the areas directly.
var AUC = auc
