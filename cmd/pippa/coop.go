package main

type coopCommands struct{}
