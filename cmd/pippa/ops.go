package main

type opsCommands struct{}
