package main

type outboxCommands struct{}
